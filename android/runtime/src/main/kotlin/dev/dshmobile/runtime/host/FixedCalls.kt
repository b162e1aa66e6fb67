package dev.dshmobile.runtime.host

import org.robolectric.internal.bytecode.RobolectricInternals
import org.robolectric.internal.bytecode.ShadowedObject
import java.lang.invoke.CallSite
import java.lang.invoke.ConstantCallSite
import java.lang.invoke.MethodHandle
import java.lang.invoke.MethodHandles
import java.lang.invoke.MethodHandles.Lookup
import java.lang.invoke.MethodType
import java.lang.invoke.MethodType.methodType

/**
 * Links a method of Android to its shadow for good. [DirectCalls] puts it in the place of Robolectric's dispatcher,
 * whose call sites can be linked anew between tests, and cost several generated classes each.
 */
object FixedCalls {
    private val shadowOf = MethodHandles.lookup()
        .findVirtual(ShadowedObject::class.java, $$$"$$robo$getData", methodType(Any::class.java))

    @JvmStatic
    fun bootstrapInit(caller: Lookup, name: String, type: MethodType): CallSite =
        ConstantCallSite(RobolectricInternals.getShadowCreator(caller.lookupClass()).asType(type))

    @JvmStatic
    fun bootstrapStatic(caller: Lookup, name: String, type: MethodType, own: MethodHandle, native: Int): CallSite {
        val shadow = RobolectricInternals.findShadowMethodHandle(caller.lookupClass(), name, type, true, native != 0)
        return ConstantCallSite((shadow ?: own).asType(type))
    }

    @JvmStatic
    fun bootstrap(caller: Lookup, name: String, type: MethodType, own: MethodHandle, native: Int): CallSite {
        val found = RobolectricInternals.findShadowMethodHandle(caller.lookupClass(), name, type, false, native != 0)
        val method = found ?: own
        val receiver = method.type().parameterType(0)
        if (found == null || receiver == caller.lookupClass()) return ConstantCallSite(method.asType(type))
        val toShadow = shadowOf.asType(methodType(receiver, type.parameterType(0)))
        return ConstantCallSite(MethodHandles.filterArguments(method, 0, toShadow).asType(type))
    }
}
