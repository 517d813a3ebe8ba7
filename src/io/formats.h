/* The formats' readers. Each finds where one tensor lies, and reads none of its elements. */
#ifndef ACLOP_IO_FORMATS_H
#define ACLOP_IO_FORMATS_H

#include "io/choice.h"
#include "io/source.h"
#include "io/stored.h"
#include "io/zip.h"

#include <aclop/file.h>

/* The format that an input starts as, or ACLOP_RAW if none. It refuses one that is known but cannot
 * be read, and raw contents where the path's ending promised more. */
aclop_status aclop_recognise(const aclop_input *input, aclop_format ending, aclop_format *format);

/* Such as "a .npy file". */
const char *aclop_format_name(aclop_format format);

/* For any format but ACLOP_RAW. */
aclop_status aclop_locate(aclop_input *input, aclop_format format, aclop_choice *choice,
                          aclop_stored *stored);

aclop_status aclop_locate_in_npy(aclop_input *input, aclop_choice *choice, aclop_stored *stored);
aclop_status aclop_locate_in_npz(const aclop_zip *zip, aclop_choice *choice, aclop_stored *stored);
aclop_status aclop_locate_in_torch(const aclop_zip *zip, const aclop_zip_entry *pickle,
                                   aclop_choice *choice, aclop_stored *stored);
aclop_status aclop_locate_in_safetensors(aclop_input *input, aclop_choice *choice,
                                         aclop_stored *stored);

/* A raw file as one long row. Unless it is to be sliced, it must hold whole elements. */
aclop_status aclop_locate_flat(aclop_input *input, aclop_dtype dtype, bool sliced,
                               aclop_stored *stored);

/* A raw file of like's dtype and shape. It may be padded only if `padding` is there to be told.
 * The path is for spelling out how a file of another size could be read. */
aclop_status aclop_locate_raw(aclop_input *input, const char *path, const aclop_tensor *like,
                              aclop_padding_text *padding, aclop_stored *stored);

#endif
