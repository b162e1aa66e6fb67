package dev.dshmobile.runtime.components

import android.os.Binder
import android.os.IBinder

/** The system's number for an activity, a service or a delivery, in the form that Android's classes hand back. */
class SystemToken(val number: Int) : Binder()

val IBinder?.number: Int? get() = (this as? SystemToken)?.number
