package gyre.spark;

import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.resource.ResourceInformation;
import uk.ac.manchester.tornado.api.TornadoBackend;
import uk.ac.manchester.tornado.api.common.TornadoDevice;
import uk.ac.manchester.tornado.api.enums.TornadoDeviceType;
import uk.ac.manchester.tornado.api.enums.TornadoVMBackendType;
import uk.ac.manchester.tornado.api.internal.Machine;

/** Finds the device behind the address that Spark gave a task. */
final class AssignedGpu {
    private AssignedGpu() {}

    /** Null if the task has no GPU. Of several, the first. */
    static TornadoDevice ofThisTask() {
        TaskContext task = TaskContext.get();
        ResourceInformation gpus = task == null ? null : task.resourcesJMap().get("gpu");
        return gpus == null || gpus.addresses().length == 0 ? null : find(gpus.addresses()[0]);
    }

    /** No other device will do in its place: another task may have been given that one. */
    static TornadoDevice find(String address) {
        String assigned = "Spark assigned the GPU \"" + address + "\"";
        if (Machine.INSTANCE.hasNoDriver()) {
            throw new IllegalStateException(assigned + ", but this executor has no driver:\n"
                    + String.join("\n", Machine.INSTANCE.absences()));
        }
        TornadoBackend backend = Machine.INSTANCE.getBackend(Integer.getInteger("tornado.backend", 0));
        TornadoVMBackendType type = backend.getBackendType();
        boolean isCuda = type == TornadoVMBackendType.CUDA || type == TornadoVMBackendType.PTX;
        String visible = isCuda ? System.getenv("CUDA_VISIBLE_DEVICES") : null;
        int index = visible != null ? List.of(visible.strip().split("\\s*,\\s*")).indexOf(address)
                : address.matches("[0-9]{1,9}") ? Integer.parseInt(address)
                : -1;
        List<TornadoDevice> devices = backend.getAllDevices();
        if (index < 0 || index >= devices.size() || devices.get(index).getDeviceType() != TornadoDeviceType.GPU) {
            throw new IllegalStateException(assigned + ", which is no GPU of the back end "
                    + backend.getName() + " on this executor. Its devices are " + devices
                    + (visible == null ? "" : ", with CUDA_VISIBLE_DEVICES=" + visible));
        }
        return devices.get(index);
    }
}
