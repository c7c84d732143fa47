# Only for an Envoy that holds response headers until the first byte, such as 1.39.
# Copy the MCP route, put the copy first, and merge this into it. Events are still guarded.
match:
  headers:
    - {name: ":method", string_match: {exact: GET}}
typed_per_filter_config:
  envoy.filters.http.ext_proc:
    overrides:
      processing_mode:
        request_header_mode: SEND
        response_header_mode: SKIP
        request_body_mode: FULL_DUPLEX_STREAMED
        response_body_mode: FULL_DUPLEX_STREAMED
        request_trailer_mode: SEND
        response_trailer_mode: SEND
