import { advice } from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';
import { warn } from '@dialometer/core/reporter';
import { type RatingOptions, RatingService } from '@dialometer/pipeline/rating/service';
import { followSettings } from '@dialometer/pipeline/workspace/settings';
import type { Workspace } from '@dialometer/pipeline/workspace/workspace';
import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { dashboardRoutes } from '../dashboard/routes.ts';
import { pageHeaders, problem } from '../rating/page.ts';
import { ratingRoutes } from '../rating/routes.ts';

export interface AppOptions extends RatingOptions {
  /** For a proxy that passes its path prefix on. Links are relative, so no other needs it. */
  readonly pathPrefix?: string;
  /** Opens the dashboard. An app without one has no dashboard. */
  readonly secret?: string;
}

export function createApp(opened: Workspace, options: AppOptions = {}): Hono {
  const { workspace, refresh } = followSettings(opened);
  const app = new Hono().basePath(options.pathPrefix ?? '/');
  app.use(pageHeaders);
  app.use((_, next) => refresh().then(next));
  app.route('/', ratingRoutes(new RatingService(workspace, options)));
  if (options.secret) app.route('/', dashboardRoutes(workspace, options.secret));

  app.notFound((c) => problem(c, 'unknown'));
  app.onError((error, c) => {
    if (error instanceof HTTPException) return error.getResponse();
    const remedy = error instanceof DialometerError ? error.advice.remedy : '';
    // The address of the request holds a secret, so it stays out of the log.
    warn(workspace.reporter, advice`A request failed: ${error.message}. ${remedy}`);
    return problem(c, 'failure');
  });
  return app;
}
