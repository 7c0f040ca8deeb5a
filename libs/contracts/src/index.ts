export * from './convert.js';
export {
  ConfigServiceClient,
  type ConfigServiceServer,
  ConfigServiceService,
  type GetConfigRequest,
  type GetConfigResponse,
} from './gen/hostkeel/v1/config.js';
export {
  Adoption,
  type AnswerPreviewRequest,
  type Assignment,
  PolicyServiceClient,
  type PolicyServiceServer,
  PolicyServiceService,
  type Preview,
  type ReportRequest,
  type ReportResponse,
  type WatchAssignmentResponse,
} from './gen/hostkeel/v1/policy.js';
export {
  Access,
  Answer,
  type CheckAccessResponse,
  SecretServiceClient,
  type SecretServiceServer,
  SecretServiceService,
} from './gen/hostkeel/v1/secret.js';
