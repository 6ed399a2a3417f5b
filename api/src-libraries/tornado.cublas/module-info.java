/** The library tasks of cuBLAS and cuBLASLt. */
module tornado.cublas {
    requires transitive tornado.api;

    exports uk.ac.manchester.tornado.cublas;
    exports uk.ac.manchester.tornado.cublas.enums;
}
