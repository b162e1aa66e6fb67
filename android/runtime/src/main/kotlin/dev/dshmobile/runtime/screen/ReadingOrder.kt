package dev.dshmobile.runtime.screen

import android.view.View
import android.view.ViewGroup

/** A group's children as Android tells accessibility of them: by their places, and not in the order of drawing. */
object ReadingOrder {
    private val type = Class.forName("android.view.ViewGroup\$ChildListForAccessibility")
    private val obtain = type.getMethod("obtain", ViewGroup::class.java, java.lang.Boolean.TYPE)
        .apply { isAccessible = true }
    private val children = type.getDeclaredField("mChildren").apply { isAccessible = true }

    fun of(group: ViewGroup): List<View> =
        (children.get(obtain.invoke(null, group, group.childCount > 1)) as List<*>).filterIsInstance<View>()
}
