module app {
    requires tornado.api;
}
