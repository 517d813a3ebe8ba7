/* aclop: five Ascend NPU operators, computed on the host. This header brings in everything. */
#ifndef ACLOP_ACLOP_H
#define ACLOP_ACLOP_H

#include <aclop/broadcast.h>
#include <aclop/call.h>
#include <aclop/check.h>
#include <aclop/compare.h>
#include <aclop/diagnose.h>
#include <aclop/dtype.h>
#include <aclop/element.h>
#include <aclop/file.h>
#include <aclop/generate.h>
#include <aclop/kernel_test.h>
#include <aclop/operators.h>
#include <aclop/options.h>
#include <aclop/pool.h>
#include <aclop/report.h>
#include <aclop/scalar.h>
#include <aclop/silent_check.h>
#include <aclop/status.h>
#include <aclop/tensor.h>
#include <aclop/version.h>
#include <aclop/view.h>

#endif
