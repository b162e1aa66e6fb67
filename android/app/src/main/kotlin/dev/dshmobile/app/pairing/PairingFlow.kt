package dev.dshmobile.app.pairing

import dev.dshmobile.app.api.HostFailure
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.flow.MutableStateFlow
import kotlinx.coroutines.flow.StateFlow
import kotlinx.coroutines.launch

/** From an invitation to a pairing. Nothing goes to the network until the user has reviewed the computer's identity. */
class PairingFlow(
    private val scope: CoroutineScope,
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

    /** As typed so far; kept here while the scanner covers the form. */
    var deviceName = ""

    fun offer(read: suspend () -> String) {
        if (step.value == Step.Connecting) return
        scope.launch {
            mutableStep.value =
                try {
                    Step.Review(parser.parse(read()))
                } catch (invalid: InvalidInvitation) {
                    Step.Invalid(invalid.problem)
                }
        }
    }

    fun decline() {
        if (step.value is Step.Review) mutableStep.value = Step.Idle
    }

    fun trust(deviceName: String) {
        val review = step.value as? Step.Review ?: return
        mutableStep.value = Step.Connecting
        scope.launch {
            try {
                pair(review.invitation, deviceName)
            } catch (failure: HostFailure) {
                mutableStep.value = Step.Failed(failure)
            } finally {
                mutableStep.compareAndSet(Step.Connecting, Step.Idle)
            }
        }
    }
}
