// First, since loading the rest would already grow the heap.
import './small-footprint.js';
import { recordingSystem, type System, systemdSystem, whyOutOfReach } from '@hostkeel/host';
import { loadPlugins } from '@hostkeel/plugin-api';
import { HOST_PLUGINS } from '@hostkeel/plugin-defaults';
import { runService } from '@hostkeel/service';
import { Agent } from './agent.js';
import { agentMetrics } from './metrics.js';
import { dialServices } from './services.js';
import { type AgentSettings, agentSettings } from './settings.js';

function systemOf({ hostRoot, hostSystem, standIns, rebootClearsRun }: AgentSettings): System {
  if (hostSystem === 'systemd') return systemdSystem(hostRoot);
  return recordingSystem(hostRoot, standIns, rebootClearsRun);
}

runService({
  name: 'node-agent',
  settings: agentSettings,
  async start({ settings, log, metrics, signal, readyWhen, onStop }) {
    const root = settings.hostRoot;
    const obstacle = settings.hostSystem === 'systemd' ? whyOutOfReach(root) : undefined;
    if (obstacle) throw new Error(obstacle);
    const system = systemOf(settings);
    const { backEnds } = await loadPlugins(settings.plugins, HOST_PLUGINS);
    const agent = new Agent(settings, system, dialServices(settings, signal), log, [...backEnds.values()]);
    agentMetrics(metrics, agent);
    readyWhen(() => (agent.feed.connected ? undefined : 'waiting for policy-service'));
    // A stop waits for the step in hand, so that a write to the host is not cut short.
    const running = agent.run(signal);
    onStop(() => running);
  },
});
