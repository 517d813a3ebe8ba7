/* The records are those of PKWARE's APPNOTE.TXT, section 4.3, and their fields are named here by
 * offset and size. A field of all ones has its value in a record for 64-bit sizes. */
#include "io/zip.h"

#include "base/integers.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct field {
    int at, size;
} field;

enum { END_SIZE = 22, LOCATOR_SIZE = 20, END64_SIZE = 56, RECORD_SIZE = 46, LOCAL_SIZE = 30 };

static const field end_entries = {10, 2}, end_size = {12, 4}, end_offset = {16, 4};
static const field end_comment = {20, 2}, locator_offset = {8, 8};
static const field end64_entries = {32, 8}, end64_size = {40, 8}, end64_offset = {48, 8};
static const field record_flags = {8, 2}, record_method = {10, 2}, record_checksum = {16, 4};
static const field record_packed = {20, 4}, record_unpacked = {24, 4}, record_name = {28, 2};
static const field record_extra = {30, 2}, record_comment = {32, 2}, record_offset = {42, 4};
static const field local_name = {26, 2}, local_extra = {28, 2};
static const field extra_kind = {0, 2}, extra_size = {2, 2};

/* One beyond INT64_MAX is beyond any file too. */
static int64_t get(const char *record, field which) {
    const uint64_t value = aclop_little_endian(record + which.at, which.size);
    return value > INT64_MAX ? INT64_MAX : (int64_t)value;
}

static bool is_signed(const char *record, const char *signature) {
    return memcmp(record, signature, 4) == 0;
}

static aclop_status malformed(const char *cause) {
    return ACLOP_FAIL(ACLOP_ERR_IO, "malformed zip archive: %s", cause);
}

static aclop_status read_end64(aclop_zip *zip, const char *locator, int64_t *entries) {
    char end[END64_SIZE];
    const aclop_extent where = {get(locator, locator_offset), END64_SIZE};
    ACLOP_TRY(aclop_input_read(zip->input, where, "the zip archive's end", end));
    *entries = get(end, end64_entries);
    zip->where = (aclop_extent){get(end, end64_offset), get(end, end64_size)};
    return is_signed(end, "PK\6\6") ? ACLOP_OK : malformed("its 64-bit end record is missing");
}

/* The end record comes last but for its comment. */
static aclop_status find_end(aclop_zip *zip, const char *tail, int64_t size, int64_t *entries) {
    for (int64_t at = size - END_SIZE; at >= 0; at--) {
        const char *end = tail + at;
        if (is_signed(end, "PK\5\6") && at + END_SIZE + get(end, end_comment) <= size) {
            *entries = get(end, end_entries);
            zip->where = (aclop_extent){get(end, end_offset), get(end, end_size)};
            return at >= LOCATOR_SIZE && is_signed(end - LOCATOR_SIZE, "PK\6\7")
                       ? read_end64(zip, end - LOCATOR_SIZE, entries)
                       : ACLOP_OK;
        }
    }
    return ACLOP_FAIL(ACLOP_ERR_IO, "truncated: the zip archive has no end record");
}

static aclop_status find_directory(aclop_zip *zip, int64_t *entries) {
    const int64_t size = aclop_min(zip->input->size, LOCATOR_SIZE + END_SIZE + UINT16_MAX);
    char *tail = NULL;
    ACLOP_TRY(aclop_input_read_text(zip->input, (aclop_extent){zip->input->size - size, size},
                                    "the zip archive's end", &tail));
    const aclop_status status = find_end(zip, tail, size, entries);
    free(tail);
    return status;
}

aclop_status aclop_zip_open(aclop_input *input, aclop_zip *zip) {
    *zip = (aclop_zip){.input = input};
    int64_t entries = 0;
    ACLOP_TRY(find_directory(zip, &entries));
    if (entries > ACLOP_MOST_ENTRIES) {
        return ACLOP_FAIL(ACLOP_ERR_IO, "it claims %" PRId64 " entries; the limit is %d", entries,
                          ACLOP_MOST_ENTRIES);
    }
    ACLOP_TRY(aclop_input_read_text(input, zip->where, "the zip directory", &zip->directory));
    aclop_zip_entry entry = {0};
    while (aclop_zip_next(zip, &entry)) {
        entries--;
    }
    return entries == 0 && entry.next == zip->where.size
               ? ACLOP_OK
               : malformed("its directory does not hold the entries that it claims");
}

void aclop_zip_close(aclop_zip *zip) {
    free(zip->directory);
}

bool aclop_zip_next(const aclop_zip *zip, aclop_zip_entry *entry) {
    const char *record = zip->directory + entry->next;
    const int64_t left = zip->where.size - entry->next;
    if (left < RECORD_SIZE || !is_signed(record, "PK\1\2")) {
        return false;
    }
    const int64_t name = get(record, record_name);
    const int64_t size =
        RECORD_SIZE + name + get(record, record_extra) + get(record, record_comment);
    if (size > left) {
        return false;
    }
    *entry = (aclop_zip_entry){{record + RECORD_SIZE, (size_t)name},
                               record,
                               entry->next + size,
                               (uint32_t)get(record, record_checksum)};
    return true;
}

/* The extra field of kind 1 holds, in this order, those of the three that did not fit. */
enum { UNPACKED, PACKED, OFFSET, WIDE_FIELDS };

static void widen(const aclop_zip_entry *entry, int64_t values[WIDE_FIELDS]) {
    const char *extra = entry->name.chars + entry->name.length;
    for (int64_t left = get(entry->record, record_extra); left >= 4;) {
        const int64_t size = aclop_min(4 + get(extra, extra_size), left);
        for (int i = 0, at = 4; get(extra, extra_kind) == 1 && i < WIDE_FIELDS; i++) {
            if (values[i] == UINT32_MAX && at + 8 <= size) {
                values[i] = get(extra, (field){at, 8});
                at += 8;
            }
        }
        extra += size;
        left -= size;
    }
}

aclop_status aclop_zip_contents(const aclop_zip *zip, const aclop_zip_entry *entry,
                                const char *remedy, aclop_extent *contents) {
    const char *record = entry->record;
    const bool encrypted = get(record, record_flags) & 1;
    if (encrypted || get(record, record_method) != 0) {
        return ACLOP_FAIL(ACLOP_ERR_IO, "it is %s; %s", encrypted ? "encrypted" : "compressed",
                          remedy);
    }
    int64_t values[WIDE_FIELDS] = {get(record, record_unpacked), get(record, record_packed),
                                   get(record, record_offset)};
    widen(entry, values);
    char local[LOCAL_SIZE];
    ACLOP_TRY(aclop_input_read(zip->input, (aclop_extent){values[OFFSET], LOCAL_SIZE},
                               "an entry of the zip archive", local));
    contents->offset =
        values[OFFSET] + LOCAL_SIZE + get(local, local_name) + get(local, local_extra);
    contents->size = values[UNPACKED];
    if (!is_signed(local, "PK\3\4") || get(local, local_name) != (int64_t)entry->name.length ||
        values[PACKED] != contents->size || contents->size > zip->where.offset - contents->offset) {
        return ACLOP_FAIL(ACLOP_ERR_IO,
                          "malformed zip archive: '%s' is not where, or as long as, it claims",
                          aclop_show(entry->name).chars);
    }
    return ACLOP_OK;
}
