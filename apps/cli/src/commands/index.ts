import type { CommandGroup, CommandModule } from '../command.js';

interface Registration {
  name: string;
  summary: string;
  /** Called only for the command that was asked for, which keeps start-up short. */
  load: () => Promise<CommandModule | CommandGroup>;
}

export const COMMANDS: readonly Registration[] = [
  { name: 'render', summary: "merge MachineConfigs into a pool's config", load: () => import('./render.js') },
  { name: 'lint', summary: 'report every error and warning', load: () => import('./lint.js') },
  { name: 'plan', summary: 'show what would change, and what it costs', load: () => import('./plan.js') },
  { name: 'apply', summary: 'change one host, with no cluster', load: () => import('./apply.js') },
  { name: 'verify', summary: 'report drift on one host', load: () => import('./verify.js') },
  { name: 'reset', summary: 'undo everything on one host', load: () => import('./reset.js') },
  { name: 'build', summary: 'build and push an OS image, with no cluster', load: () => import('./build.js') },
  { name: 'status', summary: "show or follow a cluster's rollouts", load: () => import('./status.js') },
  { name: 'rollout', summary: "follow, steer or undo a pool's rollout", load: () => import('./rollout.js') },
  { name: 'ui', summary: 'serve a live page about the fleet', load: () => import('./ui.js') },
  { name: 'explain', summary: 'say why a node or a file is as it is', load: () => import('./explain.js') },
  { name: 'doctor', summary: 'check an installation, and name each mend', load: () => import('./doctor.js') },
  { name: 'secret', summary: 'convert a registry secret for builds', load: () => import('./secret.js') },
  { name: 'scc', summary: 'compare SCCs, and see what enforcing breaks', load: () => import('./scc.js') },
  {
    name: 'plugins',
    summary: 'list the plugins, and what each provides',
    load: () => import('./plugins.js'),
  },
  { name: 'completion', summary: 'print a shell completion script', load: () => import('./completion.js') },
  { name: 'version', summary: 'print the version', load: () => import('./version.js') },
];
