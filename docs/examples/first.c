#include <aclop/aclop.h>

int main(void) {
    float x[] = {1, -5, 2, -6}, bias[] = {1, 3};
    aclop_tensor a = aclop_matrix(x, ACLOP_F32, 2, 2), b = aclop_vector(bias, ACLOP_F32, 2);
    if (aclop_add_relu_inplace(&a, &b, aclop_float(2), NULL) != ACLOP_OK) {
        return fprintf(stderr, "%s\n", aclop_last_error());
    }
    return aclop_print(&a, stdout) != ACLOP_OK; /* [[3, 1], [4, 0]] */
}
