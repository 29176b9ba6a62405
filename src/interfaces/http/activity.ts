// The last 1,000 tool calls of agents through MCP and REST. The service records them; the owner's own are left out.
export { type Action, onAction, recentActions } from '../../project/policy/activity.ts';
