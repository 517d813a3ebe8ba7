/* What aclop_generate_inputs shares with the trials of a kernel. */
#ifndef ACLOP_GENERATE_INPUTS_H
#define ACLOP_GENERATE_INPUTS_H

#include <aclop/generate.h>

/* Refuses what the operator would refuse, whatever the operands held. The options are checked. */
aclop_status aclop_check_request(const aclop_input_request *request, const aclop_options *options);

#endif
