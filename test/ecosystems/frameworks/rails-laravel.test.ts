// Rails' and Laravel's routes, what runs before their handlers, and the code that names them.
import { expect, test } from 'vitest';
import { application } from './support.ts';

const controller = (name, actions, head = '') =>
  `class ${name}Controller < ApplicationController\n${head}\n${actions.replace(/(\w+) ?/g, '  def $1\n  end\n')}end\n`;

const RAILS = {
  'config/routes.rb': `SLUG = /[a-z.]+/
Rails.application.routes.draw do
  root "posts#index"
  concern(:commentable) { resources :comments, only: [:index, :destroy], shallow: true }
  get "/t/:tag" => "posts#tagged", constraints: { tag: SLUG }
  get "/top(/:length(/page/:page))", to: "posts#top"
  get "/old", to: redirect("/posts")
  resources :posts, concerns: :commentable do
    member { post :publish }
    get :search, on: :collection
  end
  %w[about terms].each do |page|
    get page, to: "pages##{page}"
  end
  scope "(:locale)", locale: /en|de/ do
    resource :profile, only: :show
  end
  draw :admin
  mount Shop::Engine => "/shop"
  devise_for :users, controllers: { sessions: "logins" }
end`,
  'config/routes/admin.rb': `namespace :admin, path: "staff" do\n  resources :posts, only: :index\nend`,
  'shop/config/routes.rb': `Shop::Engine.routes.draw do\n  get "cart", to: "carts#show"\nend`,
  'shop/app/controllers/shop/carts_controller.rb': `module Shop\n${controller('Carts', 'show')}end`,
  'app/models/user.rb': 'class User\n  devise :database_authenticatable\nend',
  'app/controllers/concerns/login.rb': `module Login
  included do
    before_action :require_login
  end
  def require_login
  end
end`,
  'app/controllers/application_controller.rb': 'class ApplicationController\n  include Login\nend',
  'app/controllers/posts_controller.rb': controller(
    'Posts',
    'index show destroy publish search tagged top find_post',
    '  skip_before_action :require_login, only: :index\n  before_action :find_post, only: %i[show destroy]',
  ),
  'app/controllers/admin/posts_controller.rb': controller('Admin::Posts', 'index'),
  'app/controllers/comments_controller.rb': controller('Comments', 'index destroy'),
  'app/controllers/pages_controller.rb': controller('Pages', 'about'),
  'app/controllers/profiles_controller.rb': controller('Profiles', 'show'),
  'app/controllers/logins_controller.rb': controller('Logins', 'create'),
  'app/views/pages/terms.html.erb': '<%= link_to "Post", post_path(1) %>\n<%= user.post_url %>\n',
  'test/integration/posts_test.rb': 'class PostsTest\n  def test_delete\n    delete post_path(1)\n  end\nend',
  'spec/controllers/posts_controller_spec.rb': 'describe "posts" do\n  it "finds" do\n    get :search\n  end\nend',
};

const callers = async (lore, target) =>
  (await lore.trace({ target, direction: 'callers' })).edges.map(({ from }) => from.replace(/[#:].*/, ''));
const noteOn = async (lore, request) => (await lore.read({ targets: [request] })).items[0].notes.join();

test('Rails', async () => {
  const { lore, reached } = await application(RAILS);
  const expected = {
    'GET /': 'PostsController.index',
    'GET /posts/7.json': 'PostsController.show',
    'GET /posts/search': 'PostsController.search',
    'POST /posts/7/publish': 'PostsController.publish',
    'GET /posts/7/comments': 'CommentsController.index',
    'DELETE /comments/3': 'CommentsController.destroy',
    'DELETE /posts/7/comments/3': 'not-found',
    'GET /t/node.js': 'PostsController.tagged',
    'GET /t/42': 'not-found',
    'GET /top': 'PostsController.top',
    'GET /top/1w/page/2': 'PostsController.top',
    'GET /old': 'config/routes.rb:7',
    'GET /about': 'PagesController.about',
    'GET /terms': 'terms.html.erb',
    'GET /profile': 'ProfilesController.show',
    'GET /de/profile': 'ProfilesController.show',
    'GET /fr/profile': 'not-found',
    'GET /staff/posts': 'Admin.PostsController.index',
    'GET /shop/cart': 'Shop.CartsController.show',
    'POST /users/sign_in': 'LoginsController.create',
  };
  expect(await reached(expected)).toEqual(expected);
  expect(await noteOn(lore, 'GET /posts/7')).toMatch(/after Login\.require_login\W+(and )?PostsController\.find_post/);
  expect(await noteOn(lore, 'GET /posts')).not.toMatch(/after/);
  expect(await callers(lore, 'DELETE /posts/1')).toContain('test/integration/posts_test.rb');
  expect(await callers(lore, 'GET /posts/1')).not.toContain('test/integration/posts_test.rb');
  expect(await callers(lore, 'GET /posts/search')).toEqual(['spec/controllers/posts_controller_spec.rb']);
  const { edges } = await lore.trace({ target: 'GET /posts/1', direction: 'references' });
  expect(edges.filter(({ from }) => from.includes('terms.html'))).toHaveLength(1);
});

const phpClass = (namespace, name, methods) =>
  `<?php\nnamespace ${namespace};\nclass ${name} {\n${methods.replace(/(\w+) ?/g, '  public function $1() {}\n')}}\n`;

const LARAVEL = {
  'app/Http/Controllers/PostController.php': phpClass(
    'App\\Http\\Controllers',
    'PostController',
    'index show update latest',
  ),
  'app/Http/Controllers/Admin/PostController.php': phpClass('App\\Http\\Controllers\\Admin', 'PostController', 'purge'),
  'app/Http/Controllers/Home.php': phpClass('App\\Http\\Controllers', 'Home', '__invoke'),
  'app/Http/Middleware/IsAdmin.php': phpClass('App\\Http\\Middleware', 'IsAdmin', 'handle'),
  'routes/web.php': `<?php
use App\\Http\\Controllers\\{Home, PostController};
Route::fallback(Home::class);
Route::get('posts/{post:id}', [PostController::class, 'show'])->whereNumber('post')->name('post');
Route::controller(PostController::class)->prefix('posts')->group(fn () => Route::get('{kind?}', 'latest'));
Route::group(['prefix' => 'admin', 'namespace' => 'Admin', 'middleware' => 'admin:full'], function () {
    require __DIR__ . '/admin.php';
});`,
  'routes/admin.php': `<?php\nRoute::match(['post', 'delete'], 'purge', 'PostController@purge');`,
  'routes/api.php': `<?php
Route::name('api.')->group(function () {
    Route::apiResource('blogs.posts', \\App\\Http\\Controllers\\PostController::class)->except('destroy')->shallow();
});`,
  'tests/PostTest.php': `<?php\nclass PostTest { function testList() { $this->get(route('api.blogs.posts.index', 1)); } }`,
};

const LOADERS = {
  'bootstrap/app.php': {
    'bootstrap/app.php': `<?php
return Application::configure()
    ->withRouting(web: __DIR__.'/../routes/web.php', api: __DIR__.'/../routes/api.php', apiPrefix: 'v1')
    ->withMiddleware(function ($middleware) { $middleware->alias(['admin' => \\App\\Http\\Middleware\\IsAdmin::class]); });`,
  },
  'a provider': {
    'app/Http/Kernel.php': `<?php
namespace App\\Http;
class Kernel { protected $middlewareGroups = ['admin' => [Middleware\\IsAdmin::class]]; }`,
    'app/Providers/RouteServiceProvider.php': `<?php
class RouteServiceProvider {
    public function boot() {
        $this->routes(function () {
            Route::prefix('v1')->group(base_path('routes/api.php'));
            Route::middleware('web')->group(base_path('routes/web.php'));
        });
    }
}`,
  },
};

test.for(Object.entries(LOADERS))('Laravel, loaded by %s', async ([, loader]) => {
  const { lore, reached } = await application({ ...LARAVEL, ...loader });
  const expected = {
    'GET /posts/7': 'PostController.show',
    'GET /posts/new': 'PostController.latest',
    'GET /posts': 'PostController.latest',
    'GET /anything/else': 'Home.__invoke',
    'DELETE /admin/purge': 'PostController.purge',
    'GET /v1/blogs/1/posts': 'PostController.index',
    'PATCH /v1/posts/2': 'PostController.update',
    'DELETE /v1/posts/2': 'not-found',
  };
  expect(await reached(expected)).toEqual(expected);
  expect(await noteOn(lore, 'POST /admin/purge')).toMatch(/after IsAdmin\.handle/);
  expect(await callers(lore, 'GET /v1/blogs/1/posts')).toEqual(['tests/PostTest.php']);
});
