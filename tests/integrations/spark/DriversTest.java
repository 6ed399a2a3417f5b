package gyre.spark;

import static support.Check.assertContains;
import static support.Check.assertThrows;

/** Each of these needs a process of its own. */
class DriversTest {
    static void testNoDriverFailsTheTask() {
        assertContains(assertThrows(IllegalStateException.class, () -> AssignedGpu.find("0")).getMessage(),
                "has no driver");
    }

    /** With CUDA_VISIBLE_DEVICES=3,GPU-gone, on a driver that has one device. */
    static void testAnAddressIsLookedUpInTheVariable() {
        assertContains(AssignedGpu.find("3").getDeviceName(), "CUDA stand-in");
        for (String address : new String[] {"0", "GPU-gone"}) {
            assertContains(assertThrows(IllegalStateException.class, () -> AssignedGpu.find(address)).getMessage(),
                    "CUDA_VISIBLE_DEVICES=3,GPU-gone");
        }
    }
}
