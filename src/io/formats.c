/* Telling the formats apart by their contents. A raw dump can start with any bytes, so each test
 * asks for more than chance would give. */
#include "io/formats.h"

#include "base/integers.h"
#include "io/npy_header.h"

#define BYTES(text) text, sizeof(text) - 1

static bool starts_with(const aclop_input *input, aclop_span bytes) {
    return memcmp(input->head, bytes.chars, bytes.length) == 0;
}

static bool head_holds(const aclop_input *input, size_t within, aclop_span bytes) {
    for (size_t at = 0; at + bytes.length <= within; at++) {
        if (input->head[at] == *bytes.chars &&
            memcmp(input->head + at, bytes.chars, bytes.length) == 0) {
            return true;
        }
    }
    return false;
}

/* The first entry has a version and a method below 256, and a name. An empty archive has none. */
static bool is_zip(const aclop_input *input) {
    const char *head = input->head;
    return starts_with(input, (aclop_span){BYTES("PK\3\4")})
               ? head[5] == 0 && head[9] == 0 && aclop_little_endian(head + 26, 2) > 0
               : starts_with(input, (aclop_span){BYTES("PK\5\6\0\0\0\0")}) && input->size == 22;
}

/* There is no signature, only a length and then JSON. */
static bool is_safetensors(const aclop_input *input) {
    return starts_with(input, (aclop_span){BYTES("\10\0\0\0\0\0\0\0{}      ")}) ||
           (input->head[8] == '{' &&
            (head_holds(input, ACLOP_HEAD_BYTES, aclop_span_of("\"dtype\"")) ||
             head_holds(input, ACLOP_HEAD_BYTES, aclop_span_of("\"__metadata__\""))));
}

static aclop_format format_of_contents(const aclop_input *input) {
    return starts_with(input, aclop_span_of(ACLOP_NPY_SIGNATURE)) ? ACLOP_NPY
           : is_zip(input)                                        ? ACLOP_ZIP
           : is_safetensors(input)                                ? ACLOP_SAFETENSORS
                                                                  : ACLOP_RAW;
}

const char *aclop_format_name(aclop_format format) {
    return format == ACLOP_NPY   ? "a .npy file"
           : format == ACLOP_ZIP ? "a zip archive, as .npz and .pt files are"
                                 : "a .safetensors file";
}

enum { CONCLUSIVE_BYTES = 6 };

static const struct {
    aclop_span signature;
    size_t latest; /* offset at which it may stand */
    const char *cause;
} unreadable[] = {
    {{BYTES("\x8A\x0A\x6C\xFC\x9C\x46\xF9\x20\x6A\xA8\x50\x19")},
     11,
     "it has PyTorch's format from before 1.6; save it again with "
     "torch.save(torch.load(path), path)"},
    {{BYTES("version https://git-lfs")}, 0, "it is a Git LFS pointer; fetch it with git lfs pull"},
    {{BYTES("\x1F\x8B\x08")}, 0, "it is compressed; unpack it, or pipe it in through zcat"},
    {{BYTES("\x28\xB5\x2F\xFD")}, 0, "it is compressed; unpack it, or pipe it in through zstdcat"},
    {{BYTES("\xFD\x37zXZ\0")}, 0, "it is compressed; unpack it, or pipe it in through xzcat"}};

aclop_status aclop_recognise(const aclop_input *input, aclop_format ending, aclop_format *format) {
    *format = format_of_contents(input);
    if (*format != ACLOP_RAW) {
        return ACLOP_OK;
    }
    for (int i = 0; i < ACLOP_COUNT_OF(unreadable); i++) {
        const aclop_span signature = unreadable[i].signature;
        if ((ending != ACLOP_RAW || signature.length >= CONCLUSIVE_BYTES) &&
            head_holds(input, unreadable[i].latest + signature.length, signature)) {
            return ACLOP_FAIL(ACLOP_ERR_IO, "%s", unreadable[i].cause);
        }
    }
    /* Its reader can say more exactly what is wrong. */
    if (ending == ACLOP_SAFETENSORS && input->head[8] == '{') {
        *format = ending;
    } else if (ending > ACLOP_RAW) {
        return ACLOP_FAIL(ACLOP_ERR_IO, "not %s: %s", aclop_format_name(ending),
                          input->size == 0   ? "it is empty"
                          : input->size < 30 ? "it is truncated, or starts with other bytes"
                                             : "it starts with other bytes");
    }
    return ACLOP_OK;
}

/* torch.save writes FOLDER/data.pkl, and numpy.savez only NAME.npy. */
static aclop_status locate_in_entries(const aclop_zip *zip, aclop_choice *choice,
                                      aclop_stored *stored) {
    for (aclop_zip_entry entry = {0}; aclop_zip_next(zip, &entry);) {
        aclop_span folder = entry.name;
        if (aclop_cut_ending(&folder, "/data.pkl") && !memchr(folder.chars, '/', folder.length)) {
            return aclop_locate_in_torch(zip, &entry, choice, stored);
        }
    }
    return aclop_locate_in_npz(zip, choice, stored);
}

aclop_status aclop_locate(aclop_input *input, aclop_format format, aclop_choice *choice,
                          aclop_stored *stored) {
    ACLOP_TRY(aclop_input_drain(input, INT64_MAX));
    if (format != ACLOP_ZIP) {
        return format == ACLOP_NPY ? aclop_locate_in_npy(input, choice, stored)
                                   : aclop_locate_in_safetensors(input, choice, stored);
    }
    aclop_zip zip;
    aclop_status status = aclop_zip_open(input, &zip);
    if (status == ACLOP_OK) {
        status = locate_in_entries(&zip, choice, stored);
    }
    aclop_zip_close(&zip);
    return status;
}
