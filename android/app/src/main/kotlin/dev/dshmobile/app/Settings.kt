package dev.dshmobile.app

import kotlinx.serialization.Serializable

@Serializable
data class Settings(val notifications: Boolean = true, val askedForNotifications: Boolean = false)
