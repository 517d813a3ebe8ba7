/* Tensors in files: .npy, .npz, .safetensors, .pt, and raw dumps of little-endian elements in
 * row-major order.
 *
 * Loading gives an owning, row-major tensor, which the caller frees. Saving takes any layout, and
 * under its own name a file is always whole, old or new. A file that cannot be read or written, or
 * that is malformed, is ACLOP_ERR_IO. */
#ifndef ACLOP_FILE_H
#define ACLOP_FILE_H

#include <aclop/tensor.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Loads the tensor that FILE[#NAME][:DTYPE[:SHAPE]][[SLICES]] names: "x.npy", "step.pt#grad",
 * "x.npy:bf16" (16-bit integers, reinterpreted), "x.bin:f16:2x3", "x.bin:f16" (rank 1, as long as
 * the file) or "x.npy[41, 270:280]". The FILE "-" is standard input. A file whose own name holds
 * these characters still opens. */
ACLOP_API aclop_status aclop_load(const char *source, aclop_tensor *result);

/* The same, but a bare "x.bin" takes like's dtype and shape. like needs no data. */
ACLOP_API aclop_status aclop_load_like(const char *source, const aclop_tensor *like,
                                       aclop_tensor *result);

/* What aclop_load_dump left out, as a sentence, or "" if it left out nothing. */
typedef struct aclop_padding_text {
    char chars[160];
} aclop_padding_text;

/* Loads a device's output, which should be like `like`. A raw file takes from `like` the dtype and
 * the shape that source does not give. It may then be padded: its end to a multiple of 32 or 512
 * bytes, with or without 32 more, or each row to a multiple of 32 bytes. padding may be NULL. */
ACLOP_API aclop_status aclop_load_dump(const char *source, const aclop_tensor *like,
                                       aclop_tensor *result, aclop_padding_text *padding);

/* Loads two tensors that are to be compared. A raw file on either side takes the dtype or shape
 * that it lacks from the other. If it fails, neither result is changed. */
ACLOP_API aclop_status aclop_load_pair(const char *actual_source, const char *expected_source,
                                       aclop_tensor *actual, aclop_tensor *expected);

/* Saves as .npy if the path ends so, and otherwise raw. The ending of a format that is only read,
 * such as .npz, is ACLOP_ERR_PARAM. */
ACLOP_API aclop_status aclop_save(const char *path, const aclop_tensor *tensor);

/* aclop_save for a command. If SIGINT, SIGTERM or SIGHUP is about to end the process, the
 * unfinished file is removed first. To that end it handles those signals during the call, unless
 * the program handles or ignores them itself. Call it from one thread at a time. */
ACLOP_API aclop_status aclop_save_guarded(const char *path, const aclop_tensor *tensor);

/* Fails as aclop_save would if that can be foreseen, as for a misleading name or a missing folder,
 * and changes nothing. For a program that saves several files, or none. */
ACLOP_API aclop_status aclop_check_save(const char *path);

/* Sets *replaces to whether a save to path lands on the file that source names, as in aclop_load.
 * That file need not exist yet. Without POSIX, only the same spelling counts. */
ACLOP_API aclop_status aclop_save_replaces(const char *path, const char *source, bool *replaces);

typedef enum aclop_file_format {
    ACLOP_FILE_UNKNOWN = 0,
    ACLOP_FILE_NPY, /* .npy */
    ACLOP_FILE_RAW  /* .bin and .raw */
} aclop_file_format;

/* What a path's ending, in any letter case, says of the file. */
ACLOP_API aclop_file_format aclop_file_format_of(const char *path);

/* Reads "2x3", "2,3", "7", "(2, 3)", "[2, 3]", or "scalar" or "()" for rank 0. */
ACLOP_API aclop_status aclop_shape_from_text(const char *text, int *rank,
                                             int64_t shape[ACLOP_MAX_RANK]);

/* These four take the path as it is, whatever its ending. */

/* Two-byte void elements are bf16. An array that has no aclop_dtype is ACLOP_ERR_TYPE. */
ACLOP_API aclop_status aclop_load_npy(const char *path, aclop_tensor *result);
ACLOP_API aclop_status aclop_save_npy(const char *path, const aclop_tensor *tensor);

/* A NULL shape with rank 1 means as long as the file. A file of another size than the dtype and
 * shape need is ACLOP_ERR_SHAPE, and one in a known format ACLOP_ERR_IO. */
ACLOP_API aclop_status aclop_load_raw(const char *path, aclop_dtype dtype, int rank,
                                      const int64_t *shape, aclop_tensor *result);
ACLOP_API aclop_status aclop_save_raw(const char *path, const aclop_tensor *tensor);

#ifdef __cplusplus
}
#endif

#endif
