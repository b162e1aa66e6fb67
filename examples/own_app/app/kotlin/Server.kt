package example.outbox

import android.content.Context
import java.net.HttpURLConnection
import java.net.URL

/** The server that keeps the notes. Its calls block, and throw `IOException`. */
class Server(context: Context) {
    private val preferences = context.getSharedPreferences("server", Context.MODE_PRIVATE)

    var address: String
        get() = preferences.getString("address", null).orEmpty()
        set(value) = preferences.edit().putString("address", value).apply()

    /** Work may run twice, so a note has an id, and the server keeps one note for each. */
    fun put(id: String, text: String) {
        val connection = open("/notes/$id")
        connection.requestMethod = "PUT"
        connection.doOutput = true
        connection.outputStream.use { it.write(text.toByteArray()) }
        connection.inputStream.close()
    }

    fun count(): String = open("/count").inputStream.use { it.reader().readText() }

    private fun open(path: String) = (URL(address + path).openConnection() as HttpURLConnection).apply {
        connectTimeout = TIMEOUT_MS
        readTimeout = TIMEOUT_MS
    }

    private companion object {
        const val TIMEOUT_MS = 60_000
    }
}
