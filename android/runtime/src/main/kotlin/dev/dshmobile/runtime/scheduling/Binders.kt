package dev.dshmobile.runtime.scheduling

import android.os.Binder
import android.os.IInterface
import java.lang.reflect.Proxy

/** One of Android's Binder interfaces, with its methods by name. Calling any other is an error. */
inline fun <reified T : IInterface> binderOf(vararg methods: Pair<String, (List<Any?>) -> Any?>): T =
    binderOf(T::class.java, methods.toMap())

fun <T : IInterface> binderOf(type: Class<T>, methods: Map<String, (List<Any?>) -> Any?>): T {
    val binder = Binder()
    val proxy = Proxy.newProxyInstance(type.classLoader, arrayOf(type)) { _, method, arguments ->
        val own = methods[method.name]
        when {
            own != null -> own(arguments.orEmpty().toList())
            method.name == "asBinder" -> binder
            method.declaringClass == Any::class.java -> method.invoke(binder, *arguments.orEmpty())
            else -> throw UnsupportedOperationException("The embedded phone lacks ${type.simpleName}.${method.name}")
        }
    }
    return type.cast(proxy).also { binder.attachInterface(it, type.name) }
}
