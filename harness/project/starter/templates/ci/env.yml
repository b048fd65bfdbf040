<%- define "env" %>
<%- if . %>
        env:
<%- range . %>
          <% .Variable %>: ${{ <% .Value %> }}
<%- end %>
<%- end %>
<%- end %>
