# The small model of docs/real-model.md as a judge. The schema holds it to the form of a reply.
judge: local
models:
  local:
    model: smollm2
    base_url: http://127.0.0.1:8080/v1
    timeout: 10m
    concurrency: 1
    settings:
      temperature: 0
      max_tokens: 128
      response_format:
        type: json_schema
        json_schema:
          name: ruling
          schema:
            type: object
            required: [quote, reason, answer]
            additionalProperties: false
            properties:
              quote: {type: string, maxLength: 80}
              reason: {type: string, maxLength: 60}
              answer: {enum: ["yes", "no"]}
