/** The library tasks of cuFFT. */
module tornado.cufft {
    requires transitive tornado.api;

    exports uk.ac.manchester.tornado.cufft;
}
