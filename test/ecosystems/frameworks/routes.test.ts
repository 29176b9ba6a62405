// Each framework's routes, with whole paths and in the framework's own order.
import { expect, test } from 'vitest';
import { application } from './support.ts';

const APPLICATIONS = {
  Express: [
    {
      'app.js': `const express = require('express');
const api = require('./api');
const app = express();
const BASE = process.env.BASE || '/api';
app.set('port', 1); app.get('port');
app.use(\`\${BASE}/v1\`, api);
require('./pages')(app);`,
      'pages.js': `function home(req, res) {}
module.exports = function (server) { server.get(['/', '/home'], home); };`,
      'api.js': `const { Router } = require('express');
const orders = require('./orders');
const router = Router();
const mounts = [{ path: '/orders', routes: orders }, { path: '/purchases', routes: orders }];
mounts.forEach((mount) => router.use(mount.path, mount.routes));
module.exports = router;`,
      'orders.js': `const router = require('express').Router();
const guard = (handler) => (req, res, next) => handler(req, res).catch(next);
async function show(req, res) {}
async function latest(req, res) {}
async function byName(req, res) {}
async function create(req, res) {}
router.get('/:id(\\\\d+)', guard(show));
router.get('/:name', byName);
router.get('/latest', latest);
router.route('/').post(guard(create));
module.exports = router;`,
    },
    {
      'GET /api/v1/orders/42': 'show',
      'GET /api/v1/purchases/latest': 'byName',
      'POST /api/v1/orders/': 'create',
      'GET https://shop.test/home?from=mail': 'home',
      'GET /api/v1/orders/{id}': 'show',
      'DELETE /api/v1/orders/42': 'not-found',
    },
  ],
  Fastify: [
    {
      'server.ts': `import Fastify from 'fastify';
import users from './users';
const server = Fastify();
server.register(users, { prefix: '/users' });`,
      'users.ts': `function show() {}
function me() {}
function drop() {}
export default async function users(app) {
  app.get('/:id', { schema: {} }, show);
  app.get('/me', me);
  app.route({ method: ['DELETE'], url: '/:id', handler: drop });
}`,
    },
    { 'GET /users/me': 'me', 'GET /users/7': 'show', 'DELETE /users/7': 'drop' },
  ],
  Hono: [
    {
      'index.ts': `import { Hono } from 'hono';
function list(c) {}
function show(c) {}
const books = new Hono().get('/', list).get('/:id{[0-9]+}', show);
const app = new Hono().basePath('/api');
app.route('/books', books);`,
    },
    { 'GET /api/books': 'list', 'GET /api/books/1': 'show', 'GET /api/books/x': 'not-found' },
  ],
  NestJS: [
    {
      'main.ts': `app.setGlobalPrefix('api', { exclude: ['health'] });\napp.enableVersioning({ type: VersioningType.URI });`,
      'cats.ts': `import { Controller, Get } from '@nestjs/common';
@Controller({ path: 'cats', version: '2' })
export class Cats {
  @Get(':id')
  one() {}
}
@Controller()
export class Health {
  @Get('health')
  check() {}
}`,
    },
    { 'GET /api/v2/cats/1': 'Cats.one', 'GET /health': 'Health.check' },
  ],
  'Next.js': [
    {
      'web/package.json': '{ "dependencies": { "next": "15" } }',
      'web/app/(shop)/cart/[id]/page.tsx': 'export default function Cart() {}',
      'web/app/api/[...all]/route.ts': 'function any() {}\nexport { any as GET };',
      'web/app/api/ping/route.ts': 'export async function GET() {}',
      'web/pages/api/old/index.ts': 'export default function old() {}',
    },
    { 'GET /cart/1': 'Cart', 'GET /api/a/b': 'any', 'GET /api/ping': 'GET', 'PUT /api/old': 'old' },
  ],
  Nuxt: [
    {
      'package.json': '{ "devDependencies": { "nuxt": "3" } }',
      'server/api/items/[id].delete.ts': 'function drop() {}\nexport default defineEventHandler(drop);',
    },
    { 'DELETE /api/items/1': 'drop', 'GET /api/items/1': 'not-found' },
  ],
  SvelteKit: [
    {
      'package.json': '{ "devDependencies": { "@sveltejs/kit": "2" } }',
      'src/routes/(app)/posts/[id=integer]/+page.server.ts': 'export function load() {}\nexport const actions = {};',
      'src/routes/feed/[...rest]/+server.ts': 'export function GET() {}',
    },
    { 'GET /posts/1': 'load', 'POST /posts/1': 'actions', 'GET /feed': 'GET' },
  ],
  Flask: [
    {
      'shop/__init__.py': `from flask import Flask
from .orders import orders
def create():
    app = Flask(__name__)
    app.register_blueprint(orders, url_prefix='/v2/orders')`,
      'shop/orders.py': `from flask import Blueprint
orders = Blueprint('orders', __name__, url_prefix='/orders')
@orders.route('/<name>')
def by_name(name): pass
@orders.route('/<int:id>', methods=['GET', 'PUT'])
def by_id(id): pass`,
    },
    {
      'PUT /v2/orders/1': 'by_id',
      'GET /v2/orders/1': 'by_id',
      'GET /v2/orders/x': 'by_name',
      'GET /orders/1': 'not-found',
    },
  ],
  FastAPI: [
    {
      'main.py': `from fastapi import APIRouter, FastAPI
class Guarded(APIRouter): pass
files = Guarded(prefix='/files')
@files.get('/{name:path}')
def download(name): pass
app = FastAPI()
app.include_router(files, prefix='/api')`,
    },
    { 'GET /api/files/a/b.txt': 'download' },
  ],
  Django: [
    {
      'site_/__init__.py': '',
      'site_/settings.py': `ROOT_URLCONF = 'site_.urls'`,
      'site_/urls.py': `from django.urls import include, path
urlpatterns = [path('blog/', include('site_.blog'))]`,
      'site_/blog.py': `from django.urls import include, path, re_path
from rest_framework import routers, viewsets
from rest_framework.decorators import action
def year(request): pass
class Edit(View):
    def post(self): pass
class Posts(viewsets.ReadOnlyModelViewSet):
    def list(self): pass
    @action(detail=True, methods=['post'])
    def publish(self): pass
router = routers.DefaultRouter()
router.register('posts', Posts)
urlpatterns = [re_path(r'^(?P<year>\\d{4})/$', year), path('<slug:name>/edit', Edit.as_view())]
urlpatterns += [path('api/', include(router.urls))]`,
    },
    {
      'GET /blog/2024/': 'year',
      'GET /blog/24/': 'not-found',
      'POST /blog/hello/edit': 'Edit.post',
      'GET /blog/api/posts/': 'Posts.list',
      'GET /blog/api/posts/1/': 'Posts',
      'POST /blog/api/posts/1/publish/': 'Posts.publish',
      'DELETE /blog/api/posts/1/': 'not-found',
    },
  ],
  Spring: [
    {
      'src/main/resources/application.yml': 'server:\n  servlet:\n    context-path: /shop\n',
      'src/main/java/Orders.java': `import org.springframework.web.bind.annotation.*;
@RestController @RequestMapping(Orders.BASE)
class Orders {
  static final String BASE = "/orders";
  @GetMapping("/{id}")
  void one() {}
  @RequestMapping(value = {"/new", "/blank"}, method = RequestMethod.GET)
  void blank() {}
}`,
      'src/main/kotlin/Carts.kt': `@RestController
class Carts {
  @PostMapping("/carts")
  fun create() {}
}`,
    },
    { 'GET /shop/orders/new': 'Orders.blank', 'GET /shop/orders/1': 'Orders.one', 'POST /shop/carts': 'Carts.create' },
  ],
  'ASP.NET Core': [
    {
      'Program.cs': `var app = WebApplication.CreateBuilder(args).Build();
app.MapGroup("/todos").MapTodos();
app.MapDefaultControllerRoute();`,
      'Todos.cs': `static class Todos {
  public static void MapTodos(this RouteGroupBuilder group) { group.MapGet("/{id:int}", One); }
  static void One(int id) {}
}`,
      'Controllers.cs': `[Route("api/[controller]")]
public class PetsController {
  [HttpPut("{id}")]
  public void Save() {}
}
public class HomeController {
  public void Index() {}
}`,
    },
    { 'GET /todos/1': 'Todos.One', 'PUT /api/pets/1': 'PetsController.Save', 'GET /': 'HomeController.Index' },
  ],
  Go: [
    {
      'go.mod': 'module shop\n',
      'gin.go': `package main
import "github.com/gin-gonic/gin"
func auth(c *gin.Context) {}
func ginShow(c *gin.Context) {}
func add(g *gin.RouterGroup, path string) { g.GET(path+"/:id", auth, ginShow) }
func startGin() { r := gin.Default(); add(r.Group("/gin"), "/a") }`,
      'echo.go': `package main
import "github.com/labstack/echo/v4"
type server struct { web *echo.Echo }
func (s *server) echoShow(c echo.Context) {}
func (s *server) start() { s.web = echo.New(); s.web.Group("/echo").GET("/:id", s.echoShow, auth) }`,
      'chi.go': `package main
import "github.com/go-chi/chi/v5"
func chiShow() {}
func admin() chi.Router {
  r := chi.NewRouter()
  r.Route("/users", func(r chi.Router) { r.Get("/{id}", chiShow) })
  return r
}
func startChi() { r := chi.NewRouter(); r.Mount("/chi", admin()) }`,
      'http.go': `package main
import "net/http"
func item() {}
func rest() {}
func start() {
  api := http.NewServeMux()
  api.HandleFunc("GET /items/{id}", item)
  http.Handle("/api/", http.StripPrefix("/api", api))
  http.HandleFunc("/files/", rest)
}`,
    },
    {
      'GET /gin/a/1': 'ginShow',
      'GET /echo/1': 'server.echoShow',
      'GET /chi/users/1': 'chiShow',
      'GET /api/items/1': 'item',
      'PUT /files/a/b': 'rest',
    },
  ],
  Rust: [
    {
      'Cargo.toml': '[package]\nname = "shop"\n',
      'src/main.rs': 'mod a;\nmod b;\nmod c;\n',
      'src/a.rs': `use axum::{routing::get, Router};
async fn list() {}
async fn create() {}
fn users() -> Router { Router::new().route("/", get(list).post(create)) }
fn app() -> Router { Router::new().nest("/axum", users()) }`,
      'src/b.rs': `use actix_web::{get, web, App};
#[get("/{id}")]
async fn show() {}
async fn save() {}
fn config(cfg: &mut web::ServiceConfig) { cfg.service(web::resource("/save").route(web::post().to(save))); }
fn app() { App::new().service(web::scope("/actix").service(show).configure(config)); }`,
      'src/c.rs': `use rocket::Route;
#[get("/<name>", rank = 2)]
fn by_name() {}
#[get("/<id>?<full>")]
fn by_id() {}
fn routes() -> Vec<Route> { let mut routes = Vec::new(); routes.append(&mut routes![by_name, by_id]); routes }
fn app() { rocket::build().mount("/rocket", routes()); }`,
    },
    { 'POST /axum': 'create', 'GET /actix/1': 'show', 'POST /actix/save': 'save', 'GET /rocket/1': 'by_id' },
  ],
};

test.for(Object.entries(APPLICATIONS))('%s', async ([, [files, expected]]) => {
  expect(await (await application(files)).reached(expected)).toEqual(expected);
});

test('a file saved with CRLF and a BOM has the same routes', async () => {
  const [files, expected] = APPLICATIONS.Django;
  const saved = Object.entries(files).map(([path, text]) => [path, `\uFEFF${text.replaceAll('\n', '\r\n')}`]);
  expect(await (await application(Object.fromEntries(saved))).reached(expected)).toEqual(expected);
});

test('an unknown URL gets the nearest routes, and a route follows an edit', async () => {
  const { lore, repo } = await application(APPLICATIONS.Hono[0]);
  await expect(lore.read({ targets: ['GET /api/boks'] })).rejects.toThrow(/nearest: GET \/api\/books,/);
  repo.write({ 'index.ts': repo.read('index.ts').replace('/books', '/boks') });
  expect((await lore.trace({ target: '/api/boks', direction: 'callees' })).targets).toEqual(['index.ts#list']);
  expect((await lore.search({ query: 'https://shop.test/api/boks/12' })).hits[0].ref).toBe('index.ts#show');
});

test('a path that cannot be worked out is listed as partly known', async () => {
  const { lore } = await application({
    'a.js': `import express from 'express';\nconst router = express.Router();\nrouter.get('/users', (req, res) => {});`,
  });
  expect((await lore.analyze({ report: 'routes' })).findings).toMatchObject([{ ref: 'GET /…/users', partial: true }]);
  expect((await lore.read({ targets: ['GET /v1/users'] })).gaps).toMatchObject([{ code: 'partly-known' }]);
});

test('a framework whose routes are not read is named', async () => {
  const { lore } = await application({ 'a.py': 'from sanic import Sanic\n' });
  await expect(lore.read({ targets: ['GET /a'] })).rejects.toThrow(/routes of Sanic are not read/);
});
