/** The TornadoVM 5.2 API, as Gyre implements it. */
@SuppressWarnings("module") // The modules that it exports to are compiled later.
module tornado.api {
    requires java.management;

    exports uk.ac.manchester.tornado.api;
    exports uk.ac.manchester.tornado.api.annotations;
    exports uk.ac.manchester.tornado.api.common;
    exports uk.ac.manchester.tornado.api.enums;
    exports uk.ac.manchester.tornado.api.exceptions;
    exports uk.ac.manchester.tornado.api.math;
    exports uk.ac.manchester.tornado.api.memory;
    exports uk.ac.manchester.tornado.api.plan.types;
    exports uk.ac.manchester.tornado.api.profiler;
    exports uk.ac.manchester.tornado.api.runtime;
    exports uk.ac.manchester.tornado.api.types;
    exports uk.ac.manchester.tornado.api.types.arrays;
    exports uk.ac.manchester.tornado.api.types.collections;
    exports uk.ac.manchester.tornado.api.types.common;
    exports uk.ac.manchester.tornado.api.types.images;
    exports uk.ac.manchester.tornado.api.types.matrix;
    exports uk.ac.manchester.tornado.api.types.utils;
    exports uk.ac.manchester.tornado.api.types.vectors;
    exports uk.ac.manchester.tornado.api.types.volumes;
    exports uk.ac.manchester.tornado.api.utils;

    exports uk.ac.manchester.tornado.api.internal to tornado.dyntest, tornado.cublas, tornado.cudnn, tornado.cufft,
            tornado.cusparse, tornado.cutlass, tornado.drivers.common;
}
