/* Tensors in files: NumPy's .npy, and raw dumps of little-endian elements in row-major order.
 *
 * Loading gives an owning, row-major tensor, which the caller frees. Saving takes any layout, and
 * if it fails an existing file is left as it was. A file that cannot be read or written, or that
 * is malformed, is ACLOP_ERR_IO. */
#ifndef ACLOP_FILE_H
#define ACLOP_FILE_H

#include <aclop/tensor.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Loads "x.npy", "x.npy:bf16" (16-bit integers, reinterpreted), "x.bin:f16:2x3" or "x.bin:f16"
 * (rank 1, as long as the file). The path itself may hold colons. */
ACLOP_API aclop_status aclop_load(const char *source, aclop_tensor *result);

/* The same, but a bare "x.bin" takes like's dtype and shape. like needs no data. */
ACLOP_API aclop_status aclop_load_like(const char *source, const aclop_tensor *like,
                                       aclop_tensor *result);

/* Saves in the format that the path's ending names. Another ending is ACLOP_ERR_PARAM. */
ACLOP_API aclop_status aclop_save(const char *path, const aclop_tensor *tensor);

typedef enum aclop_file_format {
    ACLOP_FILE_UNKNOWN = 0,
    ACLOP_FILE_NPY, /* .npy */
    ACLOP_FILE_RAW  /* .bin and .raw */
} aclop_file_format;

/* What a path's ending, in any letter case, says of the file. */
ACLOP_API aclop_file_format aclop_file_format_of(const char *path);

/* Reads "2x3", "7", "(2, 3)", "[2, 3]", or "scalar" or "()" for rank 0. */
ACLOP_API aclop_status aclop_shape_from_text(const char *text, int *rank,
                                             int64_t shape[ACLOP_MAX_RANK]);

/* These four take the path as it is, whatever its ending. */

/* Two-byte void elements are bf16. An array that has no aclop_dtype is ACLOP_ERR_TYPE. */
ACLOP_API aclop_status aclop_load_npy(const char *path, aclop_tensor *result);
ACLOP_API aclop_status aclop_save_npy(const char *path, const aclop_tensor *tensor);

/* A NULL shape with rank 1 means as long as the file. A file of another size than the dtype and
 * shape need is ACLOP_ERR_SHAPE. */
ACLOP_API aclop_status aclop_load_raw(const char *path, aclop_dtype dtype, int rank,
                                      const int64_t *shape, aclop_tensor *result);
ACLOP_API aclop_status aclop_save_raw(const char *path, const aclop_tensor *tensor);

#ifdef __cplusplus
}
#endif

#endif
