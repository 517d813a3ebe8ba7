/* The table of operators. */
#ifndef ACLOP_OPS_OPERATORS_H
#define ACLOP_OPS_OPERATORS_H

#include <aclop/call.h>

enum { ACLOP_ADDCMUL, ACLOP_ADD_RELU, ACLOP_ROUND, ACLOP_GATHER };

extern const aclop_operator aclop_operators[];

#endif
