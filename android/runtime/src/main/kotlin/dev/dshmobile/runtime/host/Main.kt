package dev.dshmobile.runtime.host

import org.junit.runner.JUnitCore
import kotlin.system.exitProcess

/** Robolectric builds its Android only around a JUnit test, so the process is one test that does not return. */
fun main() {
    val result = JUnitCore().run(AppHost::class.java)
    result.failures.forEach { it.exception.printStackTrace() }
    exitProcess(if (result.wasSuccessful()) 0 else 1)
}
