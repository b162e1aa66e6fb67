<?xml version="1.0" encoding="utf-8"?>
<resources>
    <string name="app_name" translatable="false">DSH Mobile</string>

    <!-- Notifications -->
    <string name="channel_tasks">Phone tasks</string>
    <string name="channel_answers">Agent answers</string>
    <string name="channel_attention">Your decision needed</string>
    <string name="sending_title">Finishing a transfer</string>
    <string name="sending_text">The phone is still talking to your computer</string>
    <string name="ongoing_title">Waiting for task result</string>
    <string name="ongoing_text">Task sent from this phone</string>
    <string name="alert_answer">Answer ready</string>
    <string name="alert_error">Task failed</string>
    <string name="alert_question">Response needed</string>
    <string name="untitled_chat">Untitled chat</string>
    <string name="unknown_upstream_error">unknown upstream error</string>

    <!-- Common actions -->
    <string name="back">Back</string>
    <string name="cancel">Cancel</string>
    <string name="close">Close</string>
    <string name="hide">Hide</string>
    <string name="save">Save</string>
    <string name="loading">Loading…</string>
    <string name="connecting">Connecting…</string>

    <!-- Pairing -->
    <string name="pairing_title">Connect your computer</string>
    <string name="pairing_intro">Make an invitation with the DSH Mobile plugin on your computer, then bring it here. It works once and lasts a few minutes.</string>
    <string name="phone_name">Phone name</string>
    <string name="scan_code">Scan QR code</string>
    <string name="scan_hint">Fill the frame with the code on your computer’s screen.</string>
    <string name="open_invitation">Open invitation file</string>
    <string name="paste_manually">Paste JSON manually</string>
    <string name="invitation_json">Invitation JSON</string>
    <string name="review_identity">Review computer identity</string>
    <string name="trust_title">Trust this computer?</string>
    <string name="trust_message">%1$s\n\nGo on only if you made this invitation yourself. This computer will receive everything you send.</string>
    <string name="connect">Connect</string>
    <string name="identity_direct">Address\n%1$s</string>
    <string name="identity_relay">Relay\n%1$s\n\nRoute\n%2$s</string>
    <string name="identity_key">Key fingerprint\n%1$s</string>
    <string name="identity_cleartext">Not encrypted: for development only.</string>
    <string name="invitation_empty">The invitation is empty. Paste the text from your computer.</string>
    <string name="invitation_too_large">This is too large to be an invitation. Check what you copied or picked.</string>
    <string name="invitation_foreign">This is not an invitation. One starts with { or dshm1:</string>
    <string name="invitation_damaged">The invitation is damaged or incomplete. Copy all of it again, or make a new one.</string>
    <string name="invitation_newer">The invitation is for a newer app. Update DSH Mobile.</string>
    <string name="invitation_expired">The invitation has expired. Make a new one on your computer.</string>
    <string name="invitation_clock">The invitation is dated too far ahead. Check the clocks of this phone and the computer.</string>
    <string name="invitation_address">The invitation’s address is invalid or not encrypted. Check the plugin’s settings and make a new one.</string>
    <string name="invitation_certificate">The invitation’s certificate or fingerprint is invalid. Make a new one on your computer.</string>
    <string name="invitation_certificate_dates">The computer’s certificate is out of date. Check this phone’s clock, or renew the certificate.</string>
    <string name="invitation_no_code">No QR code was found in this picture. Try a sharper one that shows the whole code.</string>
    <string name="invitation_used">The invitation was already used or has expired. Make a new one on your computer.</string>
    <string name="no_camera">The camera is not available. Open the invitation as a file, or paste it.</string>
    <string name="camera_denied">The app may not use the camera. Allow it in Android’s settings, or pick a file.</string>

    <!-- The chat list -->
    <string name="chats">Chats</string>
    <string name="search_chats">Search chats</string>
    <string name="new_chat">New chat</string>
    <string name="demo">Demo</string>
    <string name="all_workspaces">All workspaces</string>
    <string name="choose_workspace">Choose a workspace</string>
    <string name="choose_preset">Choose an agent</string>
    <string name="default_preset">The computer’s default</string>
    <string name="show_older">Show older chats</string>
    <string name="reading_older">Reading older chats…</string>
    <string name="no_chats">No chats yet. Start one with +.</string>
    <string name="no_matches">No chat has these words in its title.</string>
    <string name="state_waiting">Waiting for you</string>
    <string name="state_running">Working…</string>
    <string name="state_tool">Working: %1$s</string>
    <string name="state_subagents">Subagents working: %1$d</string>
    <string name="state_draft">Draft</string>
    <string name="state_read_only">Read only</string>

    <!-- A chat -->
    <string name="chat_options">Chat options</string>
    <string name="rename_chat">Rename chat</string>
    <string name="chat_title">Chat title</string>
    <string name="title_too_long">Too long. Shorten the title.</string>
    <string name="unsaved_title">The new title “%1$s” is not saved. Tap to finish it.</string>
    <string name="choose_model">Choose model</string>
    <string name="choose_effort">Reasoning effort</string>
    <string name="message_hint">Message your computer</string>
    <string name="will_be_queued">Will be queued</string>
    <string name="send_message">Send message</string>
    <string name="steer">Steer</string>
    <string name="steered">Steered the running task</string>
    <string name="add_to_queue">Add to queue</string>
    <string name="stop_task">Stop task</string>
    <string name="stop_title">Stop the running task?</string>
    <string name="stop_warning">What the agent has already done on the computer is not undone.</string>
    <string name="stopping">Stopping…</string>
    <string name="copy_answer">Copy answer</string>
    <string name="copied">Copied.</string>
    <string name="not_copied">This is too long to copy at once. Select a part of it.</string>
    <string name="agent_event">Agent event</string>
    <string name="context">Context</string>
    <string name="turn_failed">The task failed: %1$s</string>
    <string name="older_on_computer">Earlier messages are on the computer.</string>
    <string name="empty_chat">Give the agent a task. You can leave the app while it works.</string>
    <string name="approval_on_computer">The agent is waiting for a decision that can only be made on the computer.</string>
    <string name="chat_unreadable">The state of this chat cannot be shown here. Open it on the computer.</string>
    <string name="unseen">Delivered, not in the chat yet</string>
    <string name="unseen_title">Hide this copy?</string>
    <string name="unseen_warning">The computer took this message. If it does not appear, it may have been deleted there. Hiding it changes nothing on the computer.</string>

    <!-- The queue -->
    <string name="queue_count">In queue: %1$d</string>
    <string name="show_queue">Show queue</string>
    <string name="hide_queue">Hide queue</string>
    <string name="remove_from_queue">Remove from queue on computer</string>
    <string name="removing">Removing…</string>
    <string name="steer_now">Steer now</string>
    <string name="steering">At the next step</string>

    <!-- Questions -->
    <string name="question_position">Question %1$d of %2$d</string>
    <string name="recommended">Recommended</string>
    <string name="own_answer">Your own answer</string>
    <string name="send_answer">Send answer</string>
    <string name="next">Next</string>
    <string name="skip">Skip</string>
    <string name="question_answered">Answer: %1$s</string>
    <string name="question_skipped">Question skipped</string>
    <string name="answer_unsent">“%1$s” was closed before your answer was sent. You had:</string>
    <string name="discard_answer">Discard unsent answer</string>

    <!-- Attachments -->
    <string name="attach">Attach photo or file</string>
    <string name="photos">Photos</string>
    <string name="camera">Camera</string>
    <string name="files">Files</string>
    <string name="upload_preparing">Preparing…</string>
    <string name="upload_progress">Uploading… %1$d%%</string>
    <string name="upload_done">Uploaded</string>
    <string name="retry_upload">Retry upload</string>
    <string name="remove_attachment">Remove attachment</string>
    <string name="attachments_failed">Some attachments were not uploaded. Retry or remove them.</string>
    <string name="attachments_unusable">Some attachments cannot be sent. Remove them to go on.</string>
    <string name="uploads_missing">An attachment could not be uploaded again.</string>
    <string name="file_unreadable">Could not read the file. Pick it again.</string>
    <string name="file_empty">The file is empty. Pick another.</string>
    <string name="file_too_large">The file is over 20 MiB. Pick a smaller one.</string>
    <string name="file_undecodable">Could not read the picture. Export it as JPEG and pick that.</string>
    <string name="files_too_large">A message holds 200 MiB at most. Send this file with the next one.</string>
    <string name="too_many_files">A message holds 20 files at most. Send the rest with the next one.</string>
    <string name="no_preview">This picture cannot be shown.</string>
    <string name="no_app">No app on this phone can do that.</string>
    <string name="saved">Saved.</string>
    <string name="not_saved">Could not write the file. Free some space or choose another folder.</string>

    <!-- Delivery -->
    <string name="sending">Sending…</string>
    <string name="check_delivery">Check delivery</string>
    <string name="not_sent">Not sent. %1$s</string>
    <string name="send_unannounced">Android blocks this app’s notifications, so you may not be told when the agent answers or asks.</string>
    <string name="refused">The computer refused. %1$s</string>
    <string name="too_long">Not sent. The text is over 32 KiB: shorten it, or attach it as a file.</string>
    <string name="uncertain">Delivery is not confirmed: %1$s. It will not be sent again by itself.</string>
    <string name="no_receipt">The computer has no record of it.</string>
    <string name="subject_send">a message to “%1$s”</string>
    <string name="subject_create">a new chat</string>
    <string name="subject_stop">stopping a task</string>
    <string name="subject_queue">a change to the queue</string>
    <string name="subject_rename">a new title</string>
    <string name="subject_model">a change of model</string>
    <string name="subject_reply">an answer</string>
    <string name="abandon">Clear local delivery warning</string>
    <string name="abandon_title">Have you checked on the computer?</string>
    <string name="abandon_warning">The command may have run. If you send it again, the agent may do the same work twice.</string>
    <string name="abandon_confirm">Clear warning</string>

    <!-- Failures -->
    <string name="offline">Offline</string>
    <string name="reconnect">Reconnect</string>
    <string name="failure_io">The computer cannot be reached. Check the network and that it is on.</string>
    <string name="failure_timeout">The computer did not answer in time. Check the network.</string>
    <string name="failure_tls">The certificate is not the expected one, so nothing was sent. Check the phone’s clock, or pair again.</string>
    <string name="failure_relay_busy">The relay is busy. Try again in a minute.</string>
    <string name="failure_relay_unreachable">The relay cannot be reached. Check the network.</string>
    <string name="failure_computer_offline">The computer is not connected to the relay. Check that it is on and DSH is running.</string>
    <string name="failure_invalid_response">The computer’s reply makes no sense to this app. Update the app and the plugin.</string>
    <string name="failure_invalid_request">The computer could not use what was sent. If it is a picture, it may be damaged.</string>
    <string name="failure_unauthorized">This phone’s access was revoked or has expired. Remove the connection in Settings and pair again.</string>
    <string name="failure_forbidden">This phone has no right to do that. Grant it on the computer.</string>
    <string name="failure_not_found">It is no longer on the computer, or this phone may not see it.</string>
    <string name="failure_conflict">The chat changed in the meantime. Look at it and try again.</string>
    <string name="failure_question_expired">The question is already closed.</string>
    <string name="failure_too_large">It is too large for the phone’s connection. Use the computer.</string>
    <string name="failure_rate_limited">The computer is at its limit. Try again in a minute.</string>
    <string name="failure_unavailable">DSH is not ready on the computer. Try again shortly.</string>
    <string name="failure_recovery_hold">Commands are on hold after a restore. Release the hold on the computer.</string>
    <string name="failure_other">The computer reported an error (%1$s). See the plugin’s log.</string>
    <string name="storage_failed">Could not save to this phone. Free some space and try again.</string>
    <string name="state_unreadable">Some saved data could not be read. If the connection is gone, pair again.</string>
    <string name="state_lost">Lost: %1$s.</string>
    <string name="record_drafts">unsent messages</string>
    <string name="record_attachments">attachments of unsent messages</string>
    <string name="record_answers">unsent answers</string>
    <string name="record_titles">unsaved chat titles</string>
    <string name="record_invitation">the invitation that you entered</string>
    <string name="record_command">a warning about an unconfirmed delivery</string>

    <!-- Settings -->
    <string name="settings">Settings</string>
    <string name="notifications">Notifications</string>
    <string name="notify_switch">Tell me how my tasks end</string>
    <string name="notify_explained">For tasks sent from this phone, for up to 24 hours. A silent card stays in the shade while the app waits.</string>
    <string name="notify_blocked">Android blocks this app’s notifications.</string>
    <string name="notify_unsupported">The plugin on this computer cannot report results. Update it.</string>
    <string name="open_system_settings">Open Android’s settings</string>
    <string name="computer">Computer</string>
    <string name="this_phone">This phone: %1$s\n%2$s</string>
    <string name="remove_connection">Remove connection</string>
    <string name="remove_title">Remove this connection?</string>
    <string name="remove_warning">The phone forgets the computer, your drafts with their attachments, and the tasks it waits for. To end its access, also revoke it on the computer.</string>
    <string name="remove">Remove</string>
    <string name="versions">Versions</string>
    <string name="app_version">App %1$s</string>
    <string name="host_versions">Plugin %1$s\nDSH %2$s</string>
</resources>
