package dev.dshmobile.app.api

import java.lang.reflect.Proxy

/** Refuses every call. A test delegates to it, and overrides the calls that it expects. */
val unusedHost = Proxy.newProxyInstance(HostApi::class.java.classLoader, arrayOf(HostApi::class.java)) { _, call, _ ->
    error("Unexpected call of ${call.name}")
} as HostApi

fun neverConnected() = HostFailure(HostFailure.Kind.UNREACHABLE, "io", requestWritten = false)

fun replyLost() = HostFailure(HostFailure.Kind.UNREACHABLE, "io")

fun untrusted() = HostFailure(HostFailure.Kind.UNTRUSTED, "tls", requestWritten = false)

fun refused(status: Int, code: String = "refused", retryAfterMs: Long = 0) =
    HostFailure(HostFailure.Kind.REFUSED, code, status, retryAfterMs)
