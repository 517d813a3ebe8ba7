#include <aclop/version.h>

const char *aclop_version(void) {
    return ACLOP_VERSION;
}
