# Use it from .gitlab-ci.yml with:  include: {local: .gitlab/skilldrill.yml}
<%- range .Run %>
# Set <% .Variable %> as a masked CI/CD variable.
<%- end %>
skilldrill:
  image: golang:1.26
  variables:
    SKILLDRILL_DIR: <% .Dir %>
  rules:
    - if: $CI_MERGE_REQUEST_IID && $CI_MERGE_REQUEST_SOURCE_PROJECT_ID != $CI_MERGE_REQUEST_PROJECT_ID
      when: never
    - if: $CI_MERGE_REQUEST_IID || $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH || $CI_PIPELINE_SOURCE == "schedule"
  before_script:
    - go install <% .Package %>
  script:
    - skilldrill run --config "$SKILLDRILL_DIR" --out skilldrill-reports
  artifacts:
    when: always
    paths: [skilldrill-reports]
    reports:
      junit: skilldrill-reports/junit.xml

# A fork has no key. Its offline checks can fail the job; that the model was not measured (exit 3) is a warning.
skilldrill-offline:
  extends: skilldrill
  rules:
    - if: $CI_MERGE_REQUEST_IID && $CI_MERGE_REQUEST_SOURCE_PROJECT_ID != $CI_MERGE_REQUEST_PROJECT_ID
  script:
    - skilldrill run --config "$SKILLDRILL_DIR" --out skilldrill-reports --no-model
  allow_failure:
    exit_codes: [3]
