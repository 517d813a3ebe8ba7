/* Reading an option's value. Each function stores it in a field of the type noted and returns
 * NULL, or returns a complaint that reads on from "'text' ". */
#ifndef ACLOP_CLI_VALUES_H
#define ACLOP_CLI_VALUES_H

const char *read_text(const char *text, void *field);           /* const char * */
const char *read_integer(const char *text, void *field);        /* int64_t */
const char *read_threads(const char *text, void *field);        /* int */
const char *read_seed(const char *text, void *field);           /* uint64_t */
const char *read_tolerance(const char *text, void *field);      /* double */
const char *read_positive(const char *text, void *field);       /* double */
const char *read_share(const char *text, void *field);          /* double */
const char *read_integer_scalar(const char *text, void *field); /* aclop_scalar */
const char *read_scalar(const char *text, void *field);         /* aclop_scalar */
const char *read_range(const char *text, void *field);          /* aclop_generator */
const char *read_dtype(const char *text, void *field);          /* aclop_dtype */
const char *read_float_dtype(const char *text, void *field);    /* aclop_dtype */
const char *read_index_dtype(const char *text, void *field);    /* aclop_dtype */
const char *read_device(const char *text, void *field);         /* aclop_device */
const char *read_numerics(const char *text, void *field);       /* aclop_numerics */
const char *read_rule(const char *text, void *field);           /* aclop_rule */
const char *read_shape(const char *text, void *field);          /* cli_shape */

#endif
