# Each entry is a scenario, or one check of it, that needs a feature which Scenewright does not offer.
server:
  # Prompts.
  - prompts-list
  - prompts-get-simple
  - prompts-get-with-args
  - prompts-get-embedded-resource
  - prompts-get-with-image
  - caching:sep-2549-prompts-list-caching-hints
  # Completion of arguments.
  - completion-complete
  # Log notifications. Agents use the tool read_console.
  - logging-set-level
  - tools-call-with-logging
  # Resources of a project's own (these read test:// addresses), templates and subscriptions.
  - resources-read-text
  - resources-read-binary
  - resources-templates-read
  - resources-subscribe
  - resources-unsubscribe
  # A tool that asks the client for something: sampling, elicitation or roots.
  - tools-call-sampling
  - tools-call-elicitation
  - elicitation-sep1034-defaults
  - elicitation-sep1330-enums
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - server-stateless:sep-2575-missing-capability-http-400
  - input-required-result-basic-elicitation
  - input-required-result-basic-sampling
  - input-required-result-basic-list-roots
  - input-required-result-request-state
  - input-required-result-multiple-input-requests
  - input-required-result-multi-round
  - input-required-result-missing-input-response
  - input-required-result-non-tool-request
  - input-required-result-result-type
  - input-required-result-tampered-state
  - input-required-result-capability-check
  - input-required-result-validate-input
# The suite also runs scenarios that it does not score. Of those, these fail for lack of the feature: tasks-*,
# server-sse-polling (resuming a stream), http-custom-header-server-validation (arguments in headers) and
# json-schema-2020-12 (we keep $ref and $defs out of schemas, since some clients refuse them).
