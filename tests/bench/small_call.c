/* Makes 1000 calls on 64 elements, for counting the instructions of one:
 *
 *     valgrind --tool=callgrind --toggle-collect=aclop_addcmul_out aclop_small_call
 */
#include <aclop/aclop.h>

int main(void) {
    static float data[4][64];
    aclop_tensor tensors[4];
    for (int i = 0; i < 4; i++) {
        tensors[i] = aclop_matrix(data[i], ACLOP_F32, 8, 8);
    }
    for (int i = 0; i < 1000; i++) {
        if (aclop_addcmul_out(&tensors[0], &tensors[1], &tensors[2], aclop_float(0.5), &tensors[3],
                              NULL) != ACLOP_OK) {
            return 1;
        }
    }
    return 0;
}
