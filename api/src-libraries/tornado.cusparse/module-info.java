/** The library tasks of cuSPARSE. */
module tornado.cusparse {
    requires transitive tornado.api;

    exports uk.ac.manchester.tornado.cusparse;
}
