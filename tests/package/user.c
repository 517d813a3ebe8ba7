/* A user's program, in the C that is also C++. */
#include <aclop/aclop.h>

#include <string.h>

int main(void) {
    float values[] = {0.5F, 1.5F, 2.5F};
    const float *constant = values;
    const aclop_tensor input = aclop_vector(constant, ACLOP_F32, 3);
    aclop_tensor tensor = aclop_vector(values, ACLOP_F32, 3);
    const bool rounded = aclop_round_out(&input, 0, &tensor, NULL) == ACLOP_OK && values[0] == 0 &&
                         values[1] == 2 && values[2] == 2;
    return rounded && strcmp(aclop_version(), ACLOP_VERSION) == 0 ? 0 : 1;
}
