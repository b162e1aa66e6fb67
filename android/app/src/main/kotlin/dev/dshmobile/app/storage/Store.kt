package dev.dshmobile.app.storage

import kotlinx.coroutines.NonCancellable
import kotlinx.coroutines.flow.MutableStateFlow
import kotlinx.coroutines.flow.StateFlow
import kotlinx.coroutines.sync.Mutex
import kotlinx.coroutines.sync.withLock
import kotlinx.coroutines.withContext

/** A value that outlives the process. A change is visible only once [save] has returned, and cannot be half cancelled. */
class Store<T>(initial: T, private val save: suspend (T) -> Unit) {
    private val writing = Mutex()
    private val mutableState = MutableStateFlow(initial)

    val state: StateFlow<T> = mutableState
    val value: T get() = mutableState.value

    suspend fun update(change: (T) -> T) = withContext(NonCancellable) {
        writing.withLock {
            val next = change(value)
            if (next != value) {
                save(next)
                mutableState.value = next
            }
        }
    }
}

/** The phone would not store something, most likely because it is full. */
class StorageFailure(cause: Throwable) : Exception(cause)
