package dev.dshmobile.app

import dev.dshmobile.app.api.HostFailure

/** Something the user is told once, in a bar that stays until it is closed or the next action begins. */
sealed interface Notice {
    class NotSent(val failure: HostFailure?) : Notice

    class Rejected(val code: String) : Notice

    class Failed(val failure: HostFailure) : Notice

    /** Stored records, by name, that start empty because they could not be read. */
    class Unreadable(val records: Set<String>) : Notice

    enum class Plain : Notice {
        TOO_LONG,
        TOO_MANY_FILES,
        STORAGE_FAILED,
        ALERTS_BLOCKED,
        SAVED,
        NOT_SAVED,
        COPIED,
        NOT_COPIED,
        NO_PREVIEW,
        NO_APP,
        NO_CAMERA,
        CAMERA_DENIED,
    }
}
