/** The library tasks of cuDNN. */
module tornado.cudnn {
    requires transitive tornado.api;

    exports uk.ac.manchester.tornado.cudnn;
}
