plugins {
    java
    id("org.jetbrains.intellij.platform") version "2.20.0"
}

version = "0.1.0"

repositories {
    mavenCentral()
    intellijPlatform { defaultRepositories() }
}

dependencies {
    intellijPlatform {
        create("IC", "2024.2")
        // It brings LSP4J, which a plugin must not bundle.
        plugin("com.redhat.devtools.lsp4ij:0.20.1")
    }
}

intellijPlatform {
    buildSearchableOptions = false
    instrumentCode = false
}

tasks.withType<JavaCompile> {
    options.release = 21
}
