// SPDX-License-Identifier: GPL-2.0
/*
 * presents FRAMES [direct]: present to one swapchain each frame, which is made
 * anew halfway, and to a second one every other frame. With "direct", take
 * turns between the loader's function and the driver's own.
 */
/* build: -lvulkan */
#include <err.h>
#include <stdlib.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

#define BREAKPOINT 0xcc

static void must(VkResult result)
{
	if (result)
		errx(1, "Vulkan error %d", result);
}

static VkDevice make_device(void)
{
	VkInstanceCreateInfo instance_info = { VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO };
	VkDeviceCreateInfo device_info = {
		VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
		.enabledExtensionCount = 1,
		.ppEnabledExtensionNames = (const char *[]){ VK_KHR_SWAPCHAIN_EXTENSION_NAME },
	};
	VkPhysicalDevice gpu;
	VkInstance instance;
	uint32_t count = 1;
	VkDevice device;

	must(vkCreateInstance(&instance_info, NULL, &instance));
	must(vkEnumeratePhysicalDevices(instance, &count, &gpu));
	must(vkCreateDevice(gpu, &device_info, NULL, &device));
	return device;
}

static void present(PFN_vkQueuePresentKHR function, VkQueue queue, uintptr_t swapchain)
{
	VkPresentInfoKHR info = { VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, .swapchainCount = 1,
				  .pSwapchains = (VkSwapchainKHR *)&swapchain };

	must(function(queue, &info));
}

int main(int argc, char **argv)
{
	PFN_vkQueuePresentKHR direct = vkQueuePresentKHR;
	VkDevice device = make_device();
	int frames = atoi(argv[1]);
	VkQueue queue;

	vkGetDeviceQueue(device, 0, 0, &queue);
	if (argc > 2) {
		direct = (PFN_vkQueuePresentKHR)vkGetDeviceProcAddr(device, "vkQueuePresentKHR");
		/* A real program loads its scene now, for longer than the probe takes to come. */
		for (int i = 0; i < 3000 && *(unsigned char *)direct != BREAKPOINT; i++)
			usleep(10000);
		sleep(1);
	}
	for (int i = 0; i < frames; i++) {
		present(i % 3 ? direct : vkQueuePresentKHR, queue,
			i < frames / 2 ? 0x1000 : 0x3000);
		if (i % 2 == 0)
			present(direct, queue, 0x2000);
		usleep(2000);
	}
	return 0;
}
