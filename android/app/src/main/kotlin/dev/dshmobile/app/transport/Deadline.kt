package dev.dshmobile.app.transport

/** How long a whole call may take. Zero is no limit. */
enum class Deadline(val seconds: Long) {
    ORDINARY(15),
    OUTCOMES(35),
    UPLOAD(120),
    DOWNLOAD(120),
    STREAM(0),
}
