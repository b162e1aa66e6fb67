package dev.dshmobile.runtime.link

import org.json.JSONObject
import java.io.FileDescriptor
import java.io.FileInputStream
import java.io.FileOutputStream
import java.io.IOException
import java.util.concurrent.CompletableFuture
import java.util.concurrent.ConcurrentHashMap
import java.util.concurrent.atomic.AtomicInteger

/** What Binder is on a phone: calls in both directions, a line of JSON each, on the socket that is standard input. */
object SystemLink {
    private val output = FileOutputStream(FileDescriptor.`in`)
    private val lastId = AtomicInteger()
    private val waiting = ConcurrentHashMap<Int, CompletableFuture<JSONObject>>()

    /** Blocks until the system answers, and throws the exception that it names. */
    fun call(name: String, vararg arguments: Pair<String, Any?>): Any? {
        val id = lastId.incrementAndGet()
        val pending = CompletableFuture<JSONObject>().also { waiting[id] = it }
        write(json("id" to id, "call" to name, "arguments" to json(*arguments)))
        val reply = pending.join()
        reply.optJSONObject("error")?.let { throw exception(it) }
        return reply.opt("result").takeUnless { it == JSONObject.NULL }
    }

    fun tell(name: String, vararg arguments: Pair<String, Any?>) =
        write(json("call" to name, "arguments" to json(*arguments)))

    /** Returns when the system has gone away. */
    fun serve(accept: (Command) -> Unit) {
        tell("ready")
        FileInputStream(FileDescriptor.`in`).bufferedReader().forEachLine { line ->
            val message = JSONObject(line)
            if (message.has("call")) accept(Command(message)) else waiting.remove(message.get("id"))?.complete(message)
        }
    }

    @Synchronized
    internal fun write(message: JSONObject) {
        try {
            output.write("$message\n".toByteArray())
        } catch (_: IOException) {
            // Only a system that has gone stops reading, and the app must not see that as its own I/O failing.
            Runtime.getRuntime().halt(1)
        }
    }

    private fun exception(error: JSONObject): Throwable = Class.forName(error.getString("type"))
        .getConstructor(String::class.java)
        .newInstance(error.getString("message")) as Throwable
}

/** A call from the system. */
class Command(private val message: JSONObject) {
    val name: String = message.getString("call")
    val arguments: JSONObject = message.getJSONObject("arguments")

    fun reply(result: Any? = null) = answer("result" to result)

    fun fail(error: Throwable) =
        answer("error" to json("type" to error.javaClass.name, "message" to error.stackTraceToString()))

    private fun answer(outcome: Pair<String, Any?>) {
        if (message.has("id")) SystemLink.write(json("id" to message.get("id"), outcome))
    }
}
