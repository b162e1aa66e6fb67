package dev.dshmobile.app.pairing

import dev.dshmobile.app.api.HostFailure
import dev.dshmobile.app.storage.WriteBehind
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.flow.MutableStateFlow
import kotlinx.coroutines.flow.StateFlow
import kotlinx.coroutines.launch
import kotlinx.serialization.Serializable

/** What the user has entered so far. [offered] is the invitation under review, whichever way it came. */
@Serializable
data class PairingForm(val deviceName: String = "", val pasted: String = "", val offered: String? = null) {
    override fun toString() = "PairingForm"
}

/** From an invitation to a pairing. Nothing goes to the network until the user has reviewed the computer's identity. */
class PairingFlow(
    private val scope: CoroutineScope,
    private val form: WriteBehind<PairingForm>,
    private val parser: InvitationParser,
    private val pair: suspend (Invitation, deviceName: String) -> Unit,
) {
    sealed interface Step {
        data object Idle : Step

        data class Invalid(val problem: InvalidInvitation.Problem) : Step

        class Review(val invitation: Invitation) : Step

        data object Connecting : Step

        class Failed(val failure: HostFailure) : Step
    }

    private val mutableStep = MutableStateFlow<Step>(Step.Idle)
    val step: StateFlow<Step> = mutableStep

    var deviceName: String
        get() = form.value.deviceName
        set(name) = form.update { it.copy(deviceName = name) }

    var pasted: String
        get() = form.value.pasted
        set(text) = form.update { it.copy(pasted = text.take(MAX_INVITATION_CHARS + 1)) }

    /** Asks again about the invitation that an earlier process was reviewing or redeeming. */
    fun resume() {
        form.value.offered?.let { offer { it } }
    }

    fun offer(read: suspend () -> String) {
        if (step.value == Step.Connecting) return
        scope.launch {
            try {
                val text = read()
                mutableStep.value = Step.Review(parser.parse(text))
                form.update { it.copy(offered = text) }
            } catch (invalid: InvalidInvitation) {
                giveUp(Step.Invalid(invalid.problem))
            }
        }
    }

    fun decline() {
        if (step.value is Step.Review) giveUp(Step.Idle)
    }

    fun trust(deviceName: String) {
        val review = step.value as? Step.Review ?: return
        mutableStep.value = Step.Connecting
        scope.launch {
            try {
                pair(review.invitation, deviceName)
                forget()
            } catch (failure: HostFailure) {
                if (failure.transient) mutableStep.value = Step.Failed(failure) else giveUp(Step.Failed(failure))
            } finally {
                mutableStep.compareAndSet(Step.Connecting, Step.Idle)
            }
        }
    }

    fun forget() = form.update { PairingForm() }

    private fun giveUp(next: Step) {
        form.update { it.copy(offered = null) }
        mutableStep.value = next
    }
}
