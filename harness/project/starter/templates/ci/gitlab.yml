# Use it from .gitlab-ci.yml with:  include: {local: .gitlab/skilldrill.yml}
<%- range .Run %>
# Set <% .Variable %> as a masked CI/CD variable.
<%- end %>
skilldrill:
  image: golang:1.26
  variables:
    SKILLDRILL_DIR: <% .Dir %>
    GIT_DEPTH: "0" # the checkout must reach back to the merge request's base
  rules:
    - if: $CI_MERGE_REQUEST_IID || $CI_PIPELINE_SOURCE == "schedule"
  before_script:
    - go install <% .Package %>
  script:
    - |
      set -- --config "$SKILLDRILL_DIR" --out skilldrill-reports
      if [ -n "$CI_MERGE_REQUEST_IID" ]; then
        set -- "$@" --blame --base "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"
        if grep -qsxF "$CI_COMMIT_SHA" skilldrill-accepted; then
          set -- "$@" --accept
        else
          echo "If the report asks for --accept, start the job skilldrill-accept, then retry this one."
        fi
      fi
      # A fork gets no key. It passes only if it changes nothing that a model sees.
      if [ "$CI_MERGE_REQUEST_SOURCE_PROJECT_ID" != "$CI_MERGE_REQUEST_PROJECT_ID" ]; then
<%- range .Run %>
        unset <% .Variable %>
<%- end %>
        set -- "$@" --no-model
      fi
      skilldrill run "$@"
  artifacts:
    when: always
    paths: [skilldrill-reports]
    reports:
      junit: skilldrill-reports/junit.xml

# A person starts this job to accept dropped cases or loosened gates. That holds for one commit.
skilldrill-accept:
  stage: .pre
  image: golang:1.26
  rules:
    - if: $CI_MERGE_REQUEST_IID
      when: manual
      allow_failure: true # the pipeline does not wait for it
  script:
    - echo "$CI_COMMIT_SHA" >skilldrill-accepted
  artifacts:
    paths: [skilldrill-accepted]
