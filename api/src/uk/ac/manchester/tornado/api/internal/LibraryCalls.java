package uk.ac.manchester.tornado.api.internal;

import java.util.Arrays;
import uk.ac.manchester.tornado.api.common.Access;
import uk.ac.manchester.tornado.api.common.LibraryTaskDescriptor;

/** What the library modules share. backends/libraries gives each call its meaning. */
public final class LibraryCalls {
    private LibraryCalls() {}

    /** A call that writes the argument at {@code output}, and reads it too unless beta is 0. */
    public static LibraryTaskDescriptor describe(String library, String function, int output, float beta,
            Object... arguments) {
        Access[] access = new Access[arguments.length];
        Arrays.fill(access, Access.READ_ONLY);
        access[output] = beta == 0 ? Access.WRITE_ONLY : Access.READ_WRITE;
        return new LibraryTaskDescriptor().withLibrary(library).withFunction(function)
                .withParameters(arguments).withAccess(access);
    }
}
