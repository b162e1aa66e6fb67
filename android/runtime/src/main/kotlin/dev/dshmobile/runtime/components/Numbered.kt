package dev.dshmobile.runtime.components

/** Objects of this process that the system knows by a number. Any thread may use it. */
class Numbered<T : Any> {
    private val numbers = HashMap<T, Int>()
    private var last = 0

    @Synchronized
    fun add(item: T): Int = numbers.getOrPut(item) { ++last }

    @Synchronized
    fun remove(item: T): Int? = numbers.remove(item)

    @Synchronized
    operator fun get(number: Int): T? = numbers.entries.find { it.value == number }?.key
}
