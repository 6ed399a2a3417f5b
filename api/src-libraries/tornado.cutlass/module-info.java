/** The library tasks of TornadoVM's CUTLASS binding. */
module tornado.cutlass {
    requires transitive tornado.api;

    exports uk.ac.manchester.tornado.cutlass;
}
